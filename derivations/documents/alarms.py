def alarm(outcome, stance): return None
