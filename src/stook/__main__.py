from stook.cli import main

main()
