"""An event in the formats that other programs read. Every file is written whole or not at all."""
