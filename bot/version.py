from importlib.metadata import version

VERSION = version("wallgo")
