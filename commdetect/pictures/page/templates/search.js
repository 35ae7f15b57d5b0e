// The search box. It reads the members from the page, and puts names back only as text.
"use strict";

const MOST_ROWS = 25;
const MOST_RINGS = 200;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const methods = all(".method");
const places = new Map(JSON.parse(document.getElementById("places").textContent));
const search = document.getElementById("search");
let nodes;

// Each node, with its community and its entry in the list of every method.
function readNodes() {
  const byName = new Map();
  methods.forEach((method, column) => {
    for (const group of all(".group", method)) {
      let community = Number(group.dataset.first);
      for (const name of group.querySelector(".names").textContent.split("\n")) {
        if (name === "") {
          community += 1;
          continue;
        }
        if (!byName.has(name)) byName.set(name, { name, key: folded(name), homes: [] });
        byName.get(name).homes[column] = { community, group };
      }
    }
  });
  return [...byName.values()];
}

function rowFor({ name, homes }) {
  const row = document.createElement("tr");
  row.appendChild(document.createElement("th")).textContent = name;
  for (const { community, group } of homes) {
    const button = row.insertCell().appendChild(document.createElement("button"));
    button.append(group.querySelector("i").cloneNode(), community);
    button.title = "Show this community";
    button.addEventListener("click", () => {
      group.open = group.closest(".method").open = true;
      group.scrollIntoView({ block: "nearest" });
    });
  }
  return row;
}

function ringRound({ name }) {
  if (!places.has(name)) return "";
  const [x, y, size] = places.get(name);
  const radius = size + 3;
  return `M${x} ${y - radius}a${radius} ${radius} 0 1 0 0.01 0z`;
}

function showMatches() {
  nodes ??= readNodes();
  const query = folded(search.value.trim());
  const found = query ? nodes.filter((node) => node.key.includes(query)) : [];
  found.sort((first, second) => first.key.length - second.key.length);

  const table = document.getElementById("hits");
  table.hidden = found.length === 0;
  table.tBodies[0].replaceChildren(...found.slice(0, MOST_ROWS).map(rowFor));
  const count = `${found.length.toLocaleString("en")} ${found.length === 1 ? "node" : "nodes"}`;
  const more = found.length > MOST_ROWS ? `; the first ${MOST_ROWS} are in the table` : "";
  document.getElementById("found").textContent = query ? count + more : "";

  const groups = new Set(found.flatMap((node) => node.homes.map((home) => home.group)));
  for (const group of all(".group")) group.hidden = query !== "" && !groups.has(group);
  const rings = found.slice(0, MOST_RINGS).map(ringRound).join("");
  for (const path of all(".rings")) path.setAttribute("d", rings);
}

search.addEventListener("input", showMatches);
for (const figure of all("figure")) figure.addEventListener("click", () => figure.classList.toggle("enlarged"));
for (const part of all(".needs-script")) part.hidden = false;
