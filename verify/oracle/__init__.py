"""Another program's tree becomes a judgement."""
