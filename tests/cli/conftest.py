from model_fixtures import model, out, pristine, scratch  # noqa: F401
