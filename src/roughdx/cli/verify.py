from argparse import Namespace

from roughdx.audit.verify import verify


def run(options: Namespace) -> None:
    for finding in verify(options.rerun):
        print(f"ok  {finding}", flush=True)
    if not options.rerun:
        print("Fits, intervals and tests were checked by hash; --rerun computes them again.")
    print("Verified.")
