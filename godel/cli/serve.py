def report() -> None:
    raise NotImplementedError


def serve() -> None:
    raise NotImplementedError
