from model_fixtures import model, out, pristine, run, scratch  # noqa: F401
