from commdetect.cli.main import main

main()
