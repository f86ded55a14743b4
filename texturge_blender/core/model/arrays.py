"""Names for numpy arrays, which say what an array holds and what shape it has."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Of any shape. A docstring or the name says what each axis counts.
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# Points of a plane as complex numbers, x + iy.
Points = NDArray[np.complexfloating[Any, Any]]
# A structured array, such as a glyph run's glyphs.
Records = NDArray[np.void]

# One item for each glyph of a run, of shape (glyphs,).
GlyphFloats = Floats
GlyphIntegers = Integers
GlyphFlags = Flags
GlyphRecords = Records
# Ascending times, of shape (times,).
Seconds = Floats
Frames = Floats
# Ascending seconds, of shape (times, 1), so that they broadcast against glyphs.
TimeColumn = Floats
# Linear RGB, of shape (..., 3).
Colors = Floats
# Pixels from the bottom row up, of shape (height, width) or (height, width, channels).
Image = Floats
# Mono sound, of shape (samples,).
Samples = Floats
# A number or an array that broadcasts to (times, glyphs). What is the same for all stays a number, which costs less.
Values = Any
