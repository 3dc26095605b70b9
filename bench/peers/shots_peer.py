import os
import re
import subprocess


def prepare(path):
    threads = os.environ["OMP_NUM_THREADS"]
    command = ["ffmpeg", "-nostdin", "-v", "error", "-progress", "-", "-threads", threads]
    command += ["-i", path, "-f", "null", "-"]
    return lambda: subprocess.run(command, check=True, capture_output=True, text=True).stdout


def summarise(progress):
    return int(re.findall(r"^frame=(\d+)", progress, re.MULTILINE)[-1])
