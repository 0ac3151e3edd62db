def choose(position, context):
    print('thinking')
    return 'z9'
