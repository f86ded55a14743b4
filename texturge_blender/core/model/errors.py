"""The one error that users see, and the wording of its common cases."""

from collections.abc import Iterable

MOST_LISTED = 48  # valid names that a message spells out


class TexturgeError(Exception):
    """Bad input. The message names the cause and the cure, and nothing was changed."""


class RenderError(TexturgeError):
    """The input was fine, but the work failed."""


def unknown(what: str, name: object, valid: Iterable[str], place: str = "") -> TexturgeError:
    """The error for a name that is not among `valid`, with the nearest spelling."""
    import difflib

    names = {option.casefold(): option for option in valid}
    typed = str(name)[:80]
    message = f'{place}: unknown {what} "{typed}".' if place else f'Unknown {what} "{typed}".'
    if not names:
        return TexturgeError(f"{message} There are none to choose from.")
    nearest = difflib.get_close_matches(typed.casefold(), names, n=1, cutoff=0)[0]
    message += f' Did you mean "{names[nearest]}"?'
    if 1 < len(names) <= MOST_LISTED:
        message += f" Valid: {', '.join(names.values())}."
    return TexturgeError(message)
