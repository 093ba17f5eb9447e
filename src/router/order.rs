//! The order that the words between commands put them in.

use crate::judge::{BoundCall, Calls};
use crate::text::Cues;

/// The calls in the order meant, each waiting for the stage before. A command comes with the joint that precedes it.
pub fn in_order(commands: Vec<(Cues, Calls)>) -> Vec<BoundCall> {
    let stages = stages(&commands.iter().map(|(joint, _)| *joint).collect::<Vec<_>>());
    let (mut calls, mut earlier) = (Vec::new(), 0..0);
    for stage in stages {
        let start = calls.len();
        let own = stage.into_iter().flat_map(|command| &commands[command].1);
        calls.extend(own.map(|call| BoundCall { after: earlier.clone().collect(), ..call.clone() }));
        earlier = start..calls.len();
    }
    calls
}

/// Groups commands into stages that run one after another.
fn stages(joints: &[Cues]) -> Vec<Vec<usize>> {
    let (mut stages, mut current) = (vec![vec![0]], 0);
    for (command, &joint) in joints.iter().enumerate().skip(1) {
        // An opening "after", "before" or "first" governs the first joint that has no word of its own.
        let opening = if command == 1 && !joint.intersects(Cues::SEQUENCE) { joints[0] } else { Cues::empty() };
        if joint.intersects(Cues::AFTER | Cues::BEFORE_THAT) || opening.contains(Cues::BEFORE) {
            stages.insert(current, vec![command]);
        } else if joint.intersects(Cues::THEN | Cues::BEFORE) || opening.intersects(Cues::AFTER | Cues::FIRST) {
            stages.push(vec![command]);
            current = stages.len() - 1;
        } else {
            stages[current].push(command);
        }
    }
    stages
}
