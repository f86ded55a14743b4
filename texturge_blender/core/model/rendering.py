"""The choices of a render that commands, panels and scripts share."""

ENGINES = ("auto", "flat", "cycles", "eevee")
QUALITIES = ("draft", "good", "best")
