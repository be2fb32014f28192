"""Weka in one long-lived Java process."""

import os
import shutil
import subprocess
from pathlib import Path

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
END = "%% end"


def absence():
    """Why Weka cannot be run here, or None."""
    if not JAR.is_file():
        return f"Weka is not at {JAR}: install Debian's weka package, or set WEKA_JAR"
    if not (shutil.which("java") and shutil.which("javac")):
        return "Weka's driver needs a JDK (java and javac)"
    return None


class Weka:
    def __enter__(self):
        driver = Path(__file__).with_name("WekaDriver.java")
        self.process = subprocess.Popen(
            ["java", "-Dfile.encoding=UTF-8", "-XX:TieredStopAtLevel=1", "-cp", JAR, driver],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        return self

    def __exit__(self, *error):
        self.process.communicate(timeout=30)

    def run(self, classifier, arff):
        """What Weka prints for a classifier such as `J48 -U`, and its confusion matrix."""
        self.process.stdin.write(f"{classifier}\n{arff}\n{END}\n")
        self.process.stdin.flush()
        lines = []
        for line in self.process.stdout:
            if line.rstrip("\n") == END:
                text = "".join(lines)
                if text.startswith("ERROR"):
                    raise RuntimeError(text)
                return text
            lines.append(line)
        raise RuntimeError("Weka's driver stopped")
