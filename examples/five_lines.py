def choose(position, context):
    def replies(move):
        return len(position.play(move).legal_moves())

    return min(position.legal_moves(), key=replies)
