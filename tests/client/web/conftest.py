from tests.client.web.visiting import visit  # noqa: F401
