from tests.plugin_files import write_plugin  # noqa: F401
