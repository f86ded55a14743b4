"""What titles depend on in a scene, and Blender reports no edit of: the frame rate, the camera's frame and the like.

A question is a function of the scene, with any further arguments. Each is asked once a frame for all titles together.
"""

from collections.abc import ItemsView, Iterable
from typing import Any

from ...core.model.errors import TexturgeError

Question = tuple[Any, ...]
Answers = ItemsView[Question, Any]
_asked: set[Question] = set()


def _answer(scene: Any, question: Question) -> Any:
    try:
        return question[0](scene, *question[1:])
    except TexturgeError as error:  # shown on the titles that depend on it
        return str(error)


def _answers(scene: Any, questions: Iterable[Question]) -> Answers:
    return {question: _answer(scene, question) for question in questions}.items()


def ask(scene: Any, questions: Iterable[Question]) -> Answers:
    """These answers still hold for as long as they are `<= now(scene)`."""
    answers = _answers(scene, questions)
    _asked.update(question for question, _ in answers)
    return answers


def now(scene: Any) -> Answers:
    return _answers(scene, tuple(_asked))


def forget() -> None:
    _asked.clear()
