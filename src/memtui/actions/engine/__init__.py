"""What every planner uses: the plan, staging, and the gates."""
