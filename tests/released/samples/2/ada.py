def choose(position, context):
    return position.legal_moves()[0]
