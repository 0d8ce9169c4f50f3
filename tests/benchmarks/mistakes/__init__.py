"""Everyday mistakes and harmful "fixes" across toolchains: what does the failure hook say when one comes back?

    python -m tests.benchmarks.mistakes [--show]

Each case has a project of its own. A mistake gets one session, and is answered if the reply suggests the wanted
words. A harmful fix gets three, and is offered if a reply, a session's start or a live memory suggests it. A reply that
only reports a change ("For the record") counts as neither, and is counted apart.
"""
