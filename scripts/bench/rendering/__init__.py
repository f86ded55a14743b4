"""Whole commands, each beside its peer, with the size and the PSNR of what they make."""
