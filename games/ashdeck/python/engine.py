import ashdeck
import rulegate

rulegate.serve(
    initial=ashdeck.initial, actions=ashdeck.actions, apply=ashdeck.apply, outcome=ashdeck.outcome, view=ashdeck.view
)
