"""From a step to its verdict. Where no proof is found, the cheapest verified explanation decides.

judge          `check_step`: a definition, a proof, or else the failure's explanation
explanations   one kind to a file; each gives leads, which `weighing` follows in order of cost
failure        the failed searches, and the evidence that they hold
inquiry        the searches for one step
situation      what the step is derived from, and what the words say of it
costs          the one table
"""
