"""Movies and stills, in and out through PyAV. Nothing here needs Blender."""

from .footage import Footage
from .movie import Movie
from .stills import encode_still
from .writer import MovieWriter

__all__ = ["Footage", "Movie", "MovieWriter", "encode_still"]
