def choices(position):
    return len(position.legal_moves())
