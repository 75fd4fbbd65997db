"""rmdir, which frees a trace buffer."""
import shutil


def main(words):
    shutil.rmtree(*words)
