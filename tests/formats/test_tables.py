"""Each rule for delimited text, with the graph that it must give or the words that its refusal must hold."""

import random
import re

import networkx as nx
import pytest

from commdetect import InputError

PATH = "a~b; b~c"

SEPARATORS = {
    "a b\nb c": PATH,
    "  a   b  \n\tb \t c\n": PATH,
    "a\tb\r\nb\tc\r\n": PATH,
    "a;b\rb;c\r": PATH,
    "a, b\nb , c\n": PATH,
    "a,\tb\nb,\tc\n": PATH,
    "a|b\nb|c\n": PATH,
    "a | b\nb | c\n": PATH,
    "a,b,\nb,c,\n,,\n": PATH,
    "a,b\t\nb,c\t\n": PATH,
    "\ta\tb\n\tb\tc\n": PATH,
    ",a,b\n,b,c\n": PATH,
    "a\tb\nb c\nc\ta": "a~b; a~c; b~c",
    "a\tb\nb c\nc d\n": "a~b; b~c; c~d",
    "1\t2\n2\t3\n7 8\n": "1~2; 2~3; 7~8",
    "sep=;\na,1;b\nb;c,2\n": "a,1~b; b~c,2",
    "a;b;0,5\nb;c;1,5\n": PATH,
    "a b 0,5\nb c 1,5\n": PATH,
    "a,b,x;y\nb,c,x;y;z\n": PATH,
    "from,to,tags\na,b,x;y\nb,c,x;z\n": PATH,
    'a,b,"x;y"\nb,c,"x;z"\n': PATH,
    "a b\nb c\nc d,e\n": "a~b; b~c; c~d,e",
    "New York\tBoston\nBoston\tSalem\n": "Boston~New York; Boston~Salem",
    "New York|Boston\nBoston|Salem\nSalem|New York": "Boston~New York; Boston~Salem; New York~Salem",
    "a\tb\nb\tc\nNew York\n": f"{PATH}; New York",
    "Jon Snow,Arya\nJon Snow,Bran\nRobb Stark\n": "Arya~Jon Snow; Bran~Jon Snow; Robb Stark",
    "sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n": "sp|P1|A~sp|P2|B; sp|P2|B~sp|P3|C",
    "a b {'weight': 1, 'colour': 'red'}\nb c {'weight': 2, 'colour': 'blue'}\n": PATH,
    "a b {}\nb c {'weight': 2}\n": PATH,
    "a b\nb c 3\n": PATH,
    "a\t\tb\nb\t\tc\n": PATH,
    "from\tto\tw\na\t\tb\t1\nb\tc\t\t2\n": PATH,
    "a\tb\t1\nb\tc\t2\nd\t\t3\n": f"{PATH}; d",
    "a b\nb c\nc\u00a0a\n": "a~b; a~c; b~c",
}
NAMES = {
    "1,2.0\n2,3.0\n3,\n": "1~2; 2~3",
    '"from","to"\n"a","b"\n"c",NA\n"NA","a"\n': "NA~a; a~b; c",
    '"from","to"\n1,2\n3,NA\n': "1~2; 3",
    "a,b\nb,#N/A\nc,#N/A\n": "a~b; c",
    '"a \\"x\\" y" "b"\n"b" "c\\""\n': 'a "x" y~b; b~c"',
    '"a \\"x\\""\t"C:\\"\n': 'C:\\~a "x"',
    'from\tto\tnote\na\tb\t"5 inch\nb\tc\tx\nc\td\t3"\n': "a~b; b~c; c~d",
    'note\tfrom\tto\n"open\ta\tb\nx\tb\tc\n': PATH,
    'from\tto\tnote\na\tb\t"two\nlines"\nb\tc\tx\n': PATH,
    "C# Java\nJava F#\n": "C#~Java; F#~Java",
    "NA nan\nnan x\nnull x\n": "NA~nan; nan~x; null~x",
    "007 7\n7 8\n": "007~7; 7~8",
    "1 2\n2 10\n-3 1\n": "-3~1; 1~2; 2~10",
    '"Doe, J",Roe\nRoe,"Poe, E"\n': "Doe, J~Roe; Poe, E~Roe",
    '"New York" Boston\nBoston "Salem"\n': "Boston~New York; Boston~Salem",
    '"5"" disk",a\n5" disk,b\n': '5" disk~a; 5" disk~b',
    '"Weird Al" Yankovic\tb\n': '"Weird Al" Yankovic~b',
    '" a",a\n': " a~a",
    'from,to\n"a\nb",c\n': "a\nb~c",
    "'=1+1,'tis\n'-x,'@f(x)\n": "'-x~@f(x); 'tis~=1+1",
    "a b\nc\nb d\n": "a~b; b~d; c",
    "a,b\nc,\n,d\n": "a~b; c; d",
    "a b\nb a\nc c\n": "a~b; c",
    "Zo\u00eb a\nZoe\u0308 b\n": "Zo\u00eb~a; Zo\u00eb~b",
    "Zoe\u0308 b\n": "Zoe\u0308~b",
    "a b\tc\na\u00a0b\td\n": "a b~c; a\u00a0b~d",
    "a,b\u00a0\n\u00a0b \u00a0,c\n": PATH,
    '"a\u00a0",a\n': "a~a\u00a0",
    "\u00e0,\u00a7\u00bf\n": "\u00a7\u00bf~\u00e0",
}
COMMENTS = {
    "# a note\n% another\n\na b\n  # indented\nb c\n": PATH,
    '# he said "hello\na,b\nb,c\n': PATH,
    "a b # why\nb c\n": PATH,
    "a b\n#a c\nb c\n": PATH,
    "```csv\na,b\nb,c\n```\n": PATH,
    "### Title ###\n## x ##\na b\nb c\n": PATH,
    '"#x",a\n': "#x~a",
    "#ai #ml\n#ml #ai\nx #ai\n": "#ai~#ml; #ai~x",
    "#ai #ml\n#ml #dl\n": "#ai~#ml; #dl~#ml",
    "x #ai\n#ml x\n#just some words\n": "#ai~x; #ml~x",
}
HEADERS = {
    "from,to,w\na,b,1\n\nb,c,high\nc,d,2\n": "a~b; b~c; c~d",
    "New York\nz\na\tb\nb\tc\n": f"{PATH}; New York; z",
    "start,end,target,source\n1,2,a,b\n2,3,b,c\n": PATH,
    "My network\na,b\nb,c\n\nSource: a survey\n": PATH,
    "first person,second person\na,b\nb,c\n": PATH,
    "x y\n1 2\nx y\n2 3\n": "1~2; 2~3",
    "3\n2\n1 2\n2 3\n": "1~2; 2~3",
    "from,to\na,b\nb,c\n\nid,size\na,1\nz,2\n": PATH,
    "name,kind\n" + "".join(f"n{row},x\n" for row in range(70)) + ",\nfrom,to\na,b\nb,c\n": PATH,
    "# nodes\n1 Al\n2 Bo\n# edges\n1 2\n": "1~2",
    "from,to\na,b\n\nfrom,to\nb,c\n": PATH,
    "follower_id,user_id\n1,2\n2,3\n": "1~2; 2~3",
    "Source Target\na b\nb c\n": PATH,
    "TO,FROM\nb,a\nc,b\n": PATH,
    "protein1 protein2\na b\nb c\n": PATH,
    "Gene A,Gene B\na,b\nb,c\n": PATH,
    "id,src,dst\n7,a,b\n8,b,c\n": PATH,
    ":START_ID(Person),role,:END_ID(Film),:TYPE\na,x,b,IN\nb,y,c,IN\n": PATH,
    "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\na\tbinds\tb\nb\tbinds\tc\n": PATH,
    "who,whom,start,end\na,b,1,2\nb,c,3,4\n": PATH,
    "#node1\tnode2\tscore\na\tb\t1\nb\tc\t2\n": PATH,
    "A report\n\n#node1\tnode2\tscore\na\tb\t1\nb\tc\t2\n": PATH,
    "w,node2_string_id,node1_string_id,node2,node1\n1,y,x,b,a\n1,z,y,c,b\n": PATH,
    "a\tb\t<0.05\nb\tc\t0.2\n": PATH,
    "id,friend,years\na,b,3\nb,c,4\n": PATH,
    "% bip unweighted\n1 1\n1 2\n": "L1~R1; L1~R2",
    "% bip unweighted\n1 3\n2 3\n": "1~3; 2~3",
    "% bip and other words\na b\nb c\n": PATH,
    "5,X\n2,1\nY,4\n": "1~2; 4~Y; 5~X",
    "a,1\nb,2\nTotal,3\n": "1~a; 2~b; 3~Total",
    "a,b\nb,c\nTotal,2\n": PATH,
    '"x" "y"\n"5" 1 2\n"9" 2 3\n"2" 3 4\n': "1~2; 2~3; 3~4",
    "x\ty\tw\ne2\ta\tb\t0.5\ne1\tb\tc\t2\n": PATH,
    '\ufeff"from","to"\na,b\n\ufeff"from","to"\nb,c\n': PATH,
    "1 hub 0.5\n2 hub 0.25\n": "1~hub; 2~hub",
    "2 1 1 1\n3 1 1 1\n4 1 1 1\n": "1~2; 1~3; 1~4",
    "n.name,m.name\na,b\nb,c\n": PATH,
    "x;y;z\na;b;1.115,5\nb;c;2 000,5\n": PATH,
    "#id,source,target\n1,a,b\n2,b,c\n": PATH,
    "#,source,target\n1,a,b\n2,b,c\n": PATH,
    "x y z\na b 1\nb c NA\n": PATH,
    "u v\n1 2\n2 3\n": "1~2; 2~3",
    "a b NA\nb c 1\n": PATH,
    "a b -\nb c 1\n": PATH,
    "hub 1\n1 2\n": "1~2; 1~hub",
    "a b\n1 2\n2 a\n": "1~2; 2~a; a~b",
    "node1 node2\nnode2 node3\n": "node1~node2; node2~node3",
    "geneA geneB\ngeneC geneD\n": "geneA~geneB; geneC~geneD",
    "BRCA1 BRCA2\na b\n": "BRCA1~BRCA2; a~b",
    "start end\nend a\n": "a~end; end~start",
    "a\tb\tbait\tprey\nb\tc\tbait\tprey\n": PATH,
    "a b\nb from\nfrom to\n": "a~b; b~from; from~to",
    "My network\n\nfrom,to\na,b\n,\nb,c\n": PATH,
    "My network\nSource Target\na b\nb c\n": PATH,
    "Made today\nMade by a program\nSource Target\na b\nb c\n": PATH,
    "Some notes\nMore notes\nYet more\nLast one\nfrom,to\na,b\nb,c\n": PATH,
    "Report,,\nDetails,,Values\nx,y,z\n,,kg\na,b,1\nb,c,2\nTotal,,3\n": PATH,
    "from,to\na,b\nfrom,to\nb,c\n": PATH,
    "from,to,w\na,b,1\n\ufefffrom,to,w\nb,c,1\n": PATH,
    "source,target,betweenness\nsource,target,1.0\n": "source~target",
    '"","V1","V2"\n"1","a","b"\n"2","b","c"\n': PATH,
    ",0,1\n0,a,b\n1,b,c\n": PATH,
    "Unnamed: 0,x,y,z\n0,a,b,1\n1,b,c,1\n": PATH,
    '"x" "y"\n"1" "a" "b"\n"2" "b" "c"\n': PATH,
    "from to\ne1 a b\ne2 b c\n": PATH,
    ",from,to\n0,1,2\n1,2,3\n": "1~2; 2~3",
    "source,target\na,b,1\nb,c,2\n": PATH,
    "source,target\n1,2,0.5\n2,3,1.5\n": "1~2; 2~3",
    'SUID,interaction,name,shared name\n1,pp,a (pp) b,a (pp) b\n2,pp,"b (pp) c",b (pp) c\n': PATH,
    "5 4\n4 3\n3 2\n2 1\n1 5\n": "1~2; 1~5; 2~3; 3~4; 4~5",
    "3 3 2\n1 2\n2 3\n": "1~2; 2~3",
    "1 2 5\n2 3 1\n1 3 2\n": "1~2; 1~3; 2~3",
}
ENDS = {
    "A report\nwhen,rang,answered\n2020-01-05,a,b\n2020-01-06,b,c\n": PATH,
    "783214000 41\n783214000 52\n": "41~783214000; 52~783214000",
    "a,,b\nb,,c\n": PATH,
    "a -> b\nb -> c\n": PATH,
    "a likes b\nb hates c\n": PATH,
    "e1,a,b\ne2,b,c\n": PATH,
    "2020-01-05,a,b\n2020-01-06,b,c\n": PATH,
    "0.5 a b\n1.5 b c\n": PATH,
    "x;1;a;7;b;8\nx;1;b;8;c;9\n": PATH,
    "a b 7 8\nb c 8 9\n": PATH,
    "v h1 5\nv h2 7\n": "h1~v; h2~v",
    "v,h1,yeast,man\nv,h2,yeast,yeast\nw,h2,man,yeast\n": "h1~v; h2~v; h2~w",
    "1 10 2\n1 11 3\n2 11 1\n2 12 3\n": "1~10; 1~11; 2~11; 2~12",
}
MATRICES = {
    "who,Ann,Bo,Cy\na,0,1,0\nb,1,0,1\nc,0,1,0\n": PATH,
    ";a;b;c\na;0;1.200,5;0\nb;1.200,5;0;2\nc;0;2;0\n": PATH,
    "side,name,a,b,c\nL,a,0,1,0\n,b,1,0,1\nR,c,0,1,0\n": PATH,
    ",a,b,c,Total\na,0,1,0,1\nb,1,0,1,2\nc,0,1,0,1\nTotal,1,2,1,4\n": PATH,
    ",Ann,Bo,Cy\na,0,1,0\nb,1,0,1\nc,0,1,0\n": PATH,
    ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n": PATH,
    "name;a;b;c\na;;1;\nb;1;;0,5\nc;NA;0,5;\n": PATH,
    "a b c\na 0 1 0\nb 1 0 1\nc 0 1 0\n": PATH,
    ",V1,V2,V3\na,0,1,0\nb,0,0,1\nc,0,0,0\n": PATH,
    ",c,a,b\na,0,0,1\nb,1,1,0\nc,0,0,1\n": PATH,
    ",a,b,c\na,FALSE,TRUE,FALSE\nb,TRUE,FALSE,TRUE\nc,FALSE,TRUE,FALSE\n": PATH,
    ",a,b,c\na,0\nb,1,0\nc,0,1,0\n": PATH,
    ",a,7,c\na,0,1,0\n7,1,0,1\nc,0,1,0\n": "7~a; 7~c",
    "a,b\na,0,1\nb,1,0\n": "a~b",
    ",0,1,2\n0,0,1,0\n1,1,0,0\n2,0,0,0\n": "0~1; 2",
    "1 2 3\n1 0 1 0\n2 1 0 0\n3 0 0 0\n": "1~2; 3",
}
REFUSALS = {
    'a,"b\nc,d\ne,f"\n': "g.txt:1: a name in quotes holds whole rows",
    "a b c\nb c d\nc d a\n": "more than one pair of columns could be the ends",
    "a pp b\n": "--columns 1,3",
    "a treats x\nb treats y\nb treats z\n": "--columns 1,3",
    "id,user,word\n1,a,x\n2,a,y\n3,b,y\n": "--columns 2,3",
    "id,name,kind\n1,a,x\n2,b,x\n": "column 'id' does not seem",
    "cook,dish\n1,1\n1,2\n2,3\n3,1\n": "--bipartite",
    "0,1\n" + "5,6\n5,7\n" * 15: "--header or --no-header",
    "".join(f"{row % 7} {(row + 1) % 7} {(row + 3) % 7}\n" for row in range(70)): "more than one pair",
    "userId,movieId\n1,1\n1,2\n": "--bipartite",
    "user,item,stars\n1,1,5\n1,2,3\n2,2,3\n2,1,4\n": "--bipartite",
    ",x,y,z\na,0,1,1\nb,0,0,1\nc,1,0,0\n": "--bipartite",
    "otu,s1,s2,s3\na,5,7,2\nb,7,1,9\nc,2,5,3\nd,1,1,8\n": "--bipartite",
    "1 0 0 1\n0 1 1 0\n0 0 1 1\n": "--bipartite",
    "a:b\nb:c\n": "--delimiter",
    "a\tb\nb\tc\nc d\n": "g.txt:3: 'c d' may be an edge or a name",
    "New York Boston\nSan Jose Salem\n": "each row has a third word",
    "New York,Boston\nSan Jose\nSan Diego\n": "--delimiter",
    "x y\n#ai x\n#ai y\n": "g.txt:2: the line may be a comment",
    "x #ai\n#ml y\n": "--comment ''",
    "a\tb\tc\td\ne\tf\n": "--input-format adjlist",
    'a\tb\n"c\td\ne\tf\n': "g.txt:2: a quote",
    "a b heavy\nb c 1\nc a 2\n": "--header or --no-header",
    "Hero,Comic\n" + "Thor,Loki\nThor,Odin\n" * 15: "--header or --no-header",
    "My network\nAl Bo,Cy\nCy,Di\n": "may be a title or a node",
    "My network\n1 2 5\n2 3 1\n3 1 4\n4 1 1\n": "--columns 1,2",
    "from,to\na,b\n\nsource,target\nx,y\n": "choose one with --part",
    "from,to,edge\na,b,1\nb,c,0\n": "--min edge=1",
    "": "g.txt: is empty",
    "# only a note\n": "has no nodes",
    "source,target\n": "has no nodes",
    "Salem Boston\nNew York Boston\n": "g.txt:2: has 3 cells",
    "New York Boston\nSalem Boston\n": "g.txt:1: has 3 cells",
    "from,to\nRoe,Poe\nDoe, J,Roe\n": "g.txt:3: has 3 cells",
    "from to w\na b 1\nNew York b 1\n": "g.txt:3: has 4 cells",
    'a,b\n"c,d\ne,f\n': "g.txt:2: a quote",
    "0 1 1\n1 0 1\n1 1 0\n": "--input-format matrix",
    "0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n": "--input-format matrix",
    "a,b,c\n0,1,0\n1,0,1\n0,1,0\n": "--input-format matrix",
    ",x,y,z,w\na,0,1,0,1\nb,1,1,0,0\nc,0,0,1,1\n": "not square",
    ",a,b,c,note\na,0,2,0,x\nb,2,0,3,x\nc,0,3,0,x\n": "not square",
    "a b c\na 0 1 0\nb 0 1\nc 0 0 0\n": "g.txt:3: the row has fewer than 3 entries",
    "(1, 2)\n(2, 3)\n": "bracket",
    "1 2 3\n4 5 6\n7 8 9\n": "--input-format matrix",
    "Id,Label\n1,Al\n2,Bo\n": "does not seem to hold nodes",
    "from,to\n#x,a\n#y,a\n": "--comment ''",
    "x,y,z\n0.5,a,p\n1.5,b,q\n": "--columns 2,3",
    "1 2 3\n2 3\n3 4 1\n": "--input-format adjlist",
    "a\tb\tc\nb\tc\nc\td\n": "--input-format adjlist",
    "Source,Weight\na,1\nb,2\n": "does not seem to hold nodes",
    "graph G {\n a -- b\n}\n": "Graphviz",
    "| a | b |\n|---|---|\n| x | y |\n": "Markdown",
    "a b\nNew York Boston\nSan Jose Salem\n": "g.txt:2: has 3 cells",
    "# made today\na 1\nb {}\nb 0\n": "multiline adjacency list",
    "LEDA.GRAPH\nstring\nvoid\n": "LEDA",
    "nodedef>name VARCHAR\na\n": "GDF",
    "<!DOCTYPE html>\n<html>": "web page",
}


@pytest.mark.parametrize(("text", "graph"), (SEPARATORS | NAMES | COMMENTS | HEADERS | ENDS | MATRICES).items())
def test_reads_without_options(drawn, text, graph):
    assert drawn(text) == graph


@pytest.mark.parametrize(("text", "message"), REFUSALS.items())
def test_refuses_what_is_unclear(read, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "graph"),
    [
        ("a pp b\nb pp c\n", {"columns": "1,3"}, PATH),
        ("a pp b\n", {"input_format": "edgelist"}, "a~pp"),
        ("w,x,y\nq,a,b\nr,b,c\n", {"columns": ("x", "Y")}, PATH),
        ("q a b\nr b c d\n", {"columns": (2, 3)}, PATH),
        (",0,1\n0,a,b\n1,b,c\n", {"columns": "0,1"}, PATH),
        ("from,to\na,b\n\nsource,target\nx,y\n", {"part": "2"}, "x~y"),
        ("userId,movieId\n1,1\n1,2\n,3\n", {"bipartite": True}, "L1~R1; L1~R2; R3"),
        ("userId,movieId\n1,1\n1,2\n", {"bipartite": False}, "1~2"),
        ("a x\nb x\n", {"bipartite": True}, "a~x; b~x"),
        (",x,y,z\na,0,2,0\nb,0,1,3\n", {"bipartite": True, "weight": "weight"}, "a~y=2; b~y=1; b~z=3; x"),
        (",x,y\na,0,1\nb,1,0\nc,1,0\n", {"bipartite": True}, "a~y; b~x; c~x"),
        ("0 1\n1 0\n1 0\n", {"bipartite": True, "input_format": "matrix"}, "L1~R2; L2~R1; L3~R1"),
        ("1 0 0 1\n0 1 0 0\n", {"bipartite": True}, "L1~R1; L1~R4; L2~R2; R3"),
        ("a:b\nb:c\n", {"delimiter": ":"}, PATH),
        ("a,1 b,2\n", {"delimiter": "space"}, "a,1~b,2"),
        ("me you\na b\nb c\n", {"header": True}, PATH),
        ("#me you\na b\nb c\n", {"header": True}, PATH),
        ("from to\n", {"header": False}, "from~to"),
        ("#a b\n%c d\n", {"comment": ""}, "#a~b; %c~d"),
        ("// note\n/a b\n", {"comment": "//"}, "/a~b"),
        ("x #a\n#a y\n", {"comment": "#"}, "#a~x"),
        ("0 2 0\n2 0 3\n0 3 0\n", {"input_format": "matrix", "weight": "weight"}, "1~2=2; 2~3=3"),
        ("a,b,c\n0,1,0\n1,0,1\n0,1,0\n", {"input_format": "matrix"}, PATH),
        ("1 2 3\n1 0 1 0\n2 1 0 0\n3 0 0 0\n", {"input_format": "matrix"}, "1~2; 3"),
        ("a,0,1,0\nb,1,0,1\nc,0,1,0\n", {"input_format": "matrix"}, PATH),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", {"input_format": "matrix"}, PATH),
        ("# source, target, km\na,b,2\n", {"length": "km"}, "a~b=2"),
        ("a b\nb c\nx y\nz\n", {"largest_component": True}, PATH),
        ("10 9\n9 2\nx y\n", {"largest_component": True}, "2~9; 9~10"),
    ],
)
def test_options_override_the_rules(drawn, text, options, graph):
    assert drawn(text, **options) == graph


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "a b\nb a\nc c\n\n# x\n",
            "1 edge; skipped 1 empty row; skipped 1 comment line; dropped 1 self-loop; merged 1",
        ),
        ("me you\na b\nb c\n", "warning: {}: neither 'me' nor 'you' is used again"),
        ("Al b\nal b\n", "warning: {}: 'Al' and 'al' differ only in case"),
        ("a,b\nb,NA\nc,NA\n", "warning: {}:2: 'NA' is read as a node"),
        ("a,2.0\na,2\n", "'2' and '2.0' are the same number"),
        ("from,to,score\na,b,2\n", "(--weight uses it)"),
        ("from,to,km\na,b,2\n", "(--length uses it)"),
        ("a b 2\nb c 3\n", "numeric column 3 is unused"),
        ("from to w\na b 0\nb c 0.25\n", "--min w=0.25"),
        ("TP53,2-Sep\nTP53,MDM2\n", "turned names like SEPT2 into dates or numbers: '2-Sep'"),
    ],
)
def test_says_what_it_did(read, caplog, tmp_path, text, words):
    read(text)
    assert words.format(tmp_path / "g.txt") in caplog.text


def test_skips_an_exact_count_line_of_fifty_rows(read):
    rows = "".join(f"{node}\t{node + 1}\n" for node in range(100, 150))
    assert read(f"51 50\n{rows}").node_count == read(f"51\t50\n{rows}").node_count == 51
    assert read(f"50\t50\n{rows}").node_count == 52


def test_prefers_official_symbols_and_takes_a_dash_for_no_partner(drawn):
    kinds = ["Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms", "Organism ID", "Other"]
    header = ["#BioGRID Interaction ID", *(f"{kind} Interactor {side}" for kind in kinds for side in "AB")]
    rows = [["1", "2", "3", "4", "5", "Y1", "Y2", *ends, "-", "-", "9", "9", "-", "-"] for ends in ("ab", "c-")]
    assert drawn("\n".join(map("\t".join, [header, *rows]))) == "a~b; c"


def test_rules_hold_beyond_the_first_rows(read):
    lone = "".join(f"n{number}\n" for number in range(20_000))
    assert read(f"{lone}a,b\n{lone}").edge_count == 1
    notes = "# a long preamble, with commas\n" * 20_000
    assert read(f"{notes}from\tto\nNew York\tb\n").nodes.tolist() == ["New York", "b"]
    edges = "".join(f"n{number} m{number}\n" for number in range(20_000))
    with pytest.raises(InputError, match=":20001: has 3 cells"):
        read(f"{edges}New York Boston\n{edges}")


@pytest.mark.parametrize(
    "lines",
    [
        ["X Y", *(f"{node} {node + 1}" for node in range(200)), "X 3"],
        [f"gene{row}\thub{row // 80}\t{'ab'[row % 2]}" for row in range(400)],
        [*(f"w{row}\tw{row + 1}\tlike" for row in range(200)), "like\tw1\tlike"],
    ],
)
def test_the_order_of_the_lines_does_not_matter(drawn, lines):
    assert drawn("\n".join(lines)) == drawn("\n".join(random.Random(0).sample(lines, len(lines))))


def test_finds_the_ends_of_triples_whose_first_rows_share_no_names(read):
    assert read("".join(f"n{row}\tverb{row % 30}\tn{(row + 100) % 400}\n" for row in range(400))).node_count == 400


@pytest.mark.parametrize(
    "row",
    [
        "{u} {v} {small}",
        "{u} {v} {wide}",
        "{u} {v} {wide} {other}",
        "{u} {v} {count} {small} {wide}",
        "{seconds} {u} {v}",
        "{step} {u} {v}",
        "{seconds}\t{u}\t{v}\tclass{u_class}\tclass{v_class}",
        "{epoch},{epoch},{u},{v}",
        "{count},{u},{v},{small}.5",
        "{small} {u} {v} 1",
        "{u} {small} {v}",
        "round{small};court{u_class};{u};{v}",
    ],
)
def test_finds_the_ends_among_other_numbers(read, row):
    rng, graph = random.Random(row), nx.gnm_random_graph(90, 700, seed=1)
    edges = [rng.sample(edge, 2) for edge in rng.sample(list(graph.edges), 700)]
    lines = [
        row.format(
            **{"u": u, "v": v, "u_class": u % 4, "v_class": v % 4, "count": at, "step": at // 8},
            **{"seconds": 28820 + at // 2 * 20, "epoch": 1_700_000_000 + at // 3},
            **{"small": rng.randint(1, 5), "wide": rng.randrange(100), "other": rng.randrange(100)},
        )
        for at, (u, v) in enumerate(edges)
    ]
    for order in lines, sorted(lines):
        assert nx.utils.graphs_equal(read("\n".join(order)).to_networkx(), nx.relabel_nodes(graph, str))


def test_a_header_that_is_spelled_like_no_name(read):
    assert read("Left orf,Right orf\n" + "".join(f"YAL{row}C,YAL{row + 1}C\n" for row in range(30))).node_count == 31


def test_a_symbol_of_two_organisms_is_two_nodes(drawn):
    header = "Official Symbol A,Official Symbol B,x,y,Organism ID Interactor A,Organism ID Interactor B"
    assert drawn(f"{header}\nN,a,-,-,7,9\nb,N,-,-,9,9\n") == "N (7)~a; N (9)~b"


def test_extensions_that_mean_two_things(read, drawn):
    assert drawn("a\tb\nb\tc\n", "g.xls") == drawn("b a c\n", "g.adj") == PATH
    with pytest.raises(InputError, match="old or encrypted Excel"):
        read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "g.xls")
    with pytest.raises(InputError, match="--input-format matrix"):
        read("0 1 0\n1 0 1\n0 1 0\n", "g.adj")


@pytest.mark.parametrize("delimiter", " ,\t")
def test_reads_what_networkx_writes(drawn, delimiter):
    graph = nx.Graph([("a", "b", {"note": "it's, 'w': 9", "inner": {"w": 7}, "w": 0.5}), ("b", "c", {"w": 1e-05})])
    assert drawn("\n".join(nx.generate_edgelist(graph, delimiter)), weight="w") == "a~b=0.5; b~c=1e-05"
    assert drawn("a b {'weight': np.float64(2.5)}\n", weight="weight") == "a~b=2.5"


def test_a_title_of_one_word_is_never_a_node_in_silence(cli):
    assert cli("metrics", "-", stdin="Friends\n1 2\n2 3\n3 1\n").rows[0]["nodes"] == "3"
    assert "if it is a title" in cli("metrics", "-", "-q", stdin="Friends\nAl Bo\nBo Cy\nCy Al\n").stderr
    assert not cli("metrics", "-", "-q", stdin="Di\nAl Bo\nBo Cy\nEd\n").stderr
