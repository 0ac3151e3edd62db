"""Players as data: SPECs, and the catalogue of the kinds that they name."""
