"""From the channels' values to rows: what is drawn, where, and in which paint."""
