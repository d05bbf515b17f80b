from hiptoss.cli import main

main()
