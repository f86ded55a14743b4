from .headless.cli import run

run()
