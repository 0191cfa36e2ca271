class Customs:
    def __init__(self,*a): pass
    def rules_in(self,t): return iter(())
    def laws_for(self,t): return []
