from opsmith.cli import main

main()
