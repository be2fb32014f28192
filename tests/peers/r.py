"""R with rpart in one long-lived process."""

import shutil
import subprocess
from functools import cache

END = "%% end"
_LOOP = f"""
library(rpart); input <- file("stdin", "r")
while (length(path <- readLines(input, 1))) {{
  tryCatch(source(path, local = new.env(), print.eval = TRUE, encoding = "UTF-8"),
           error = function(e) cat("\\nERROR", conditionMessage(e), "\\n"))
  cat("\\n{END}\\n"); flush(stdout())
}}
"""


@cache
def absence():
    """Why rpart cannot be run here, or None."""
    found = shutil.which("Rscript")
    if not found or subprocess.run([found, "-e", "library(rpart)"], capture_output=True).returncode:
        return "R with rpart is absent: install Debian's r-base-core and r-cran-rpart"
    return None


class R:
    def __init__(self, folder):
        self.folder = folder

    def __enter__(self):
        (self.folder / "loop.R").write_text(_LOOP)
        self.process = subprocess.Popen(
            ["Rscript", "--vanilla", "loop.R"],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        return self

    def __exit__(self, *error):
        self.process.communicate(timeout=30)

    def run(self, code):
        """What the code prints. It runs in `folder`."""
        (self.folder / "job.R").write_text(code, "utf-8")
        self.process.stdin.write("job.R\n")
        self.process.stdin.flush()
        lines = []
        for line in self.process.stdout:
            if line.rstrip("\n") == END:
                text = "".join(lines)
                if "\nERROR" in text:
                    raise RuntimeError(text)
                return text
            lines.append(line)
        raise RuntimeError("R stopped")
