"""Claims become findings: verdict, cause and consequence."""
