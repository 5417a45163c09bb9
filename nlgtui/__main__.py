from nlgtui.cli.main import main

main()
