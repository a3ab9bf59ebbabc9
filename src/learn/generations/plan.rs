//! Decides when a generation has played enough. Times are in seconds.

/// The share of its time by which a session may run over, to finish training and testing.
pub(super) const OVERTIME: f64 = 0.1;
/// Play takes this many times as long as training and testing: 80% of the time.
const PLAY_PER_OVERHEAD: f64 = 4.0;
/// A generation adds this share to the positions before it. Less would seldom show in a test.
const GROWTH: f64 = 0.5;
/// The most of a session that is set aside for its last test.
const TEST_SHARE: f64 = 0.1;
/// Playing longer lengthens training too. So that a slow trainer gets its turn, only so many new
/// positions count towards its cost, or as many as there are old ones.
const COUNTED_POSITIONS: f64 = 1e6;

/// Where a generation stands, and what the rest of it would cost.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook {
    /// The session's time, and what is left of it. They may be infinite.
    pub allowed: f64,
    pub left: f64,
    pub played: f64,
    pub shards: f64,
    pub new_positions: f64,
    /// The other positions that training would use.
    pub old_positions: f64,
    pub window: f64,
    /// For all epochs together.
    pub training_per_position: f64,
    /// A test that reaches its bound on games.
    pub longest_test: f64,
    /// Whether the session has yet to finish a generation.
    pub is_first: bool,
    /// Whether the session ends with this generation, whatever time is left.
    pub is_last: bool,
}

impl Outlook {
    /// The time to set aside for training and testing.
    pub fn overhead(&self) -> f64 {
        self.training(self.new_positions) + self.test()
    }

    /// Whether training and a usual test would end in time, with half the overtime to spare.
    pub fn can_finish(&self) -> bool {
        self.overhead() - self.test() / 2.0 <= self.left + self.allowed * OVERTIME / 2.0
    }

    /// The time after a session's last test goes to games, which the next session uses.
    pub fn is_time_to_train(&self) -> bool {
        let overhead = self.overhead();
        if self.left <= overhead {
            return self.can_finish() && (self.is_first || self.played * self.shards >= 2.0 * overhead);
        }
        // A remainder too short for another generation is added to this one.
        let another_fits = self.left - overhead >= (1.0 + GROWTH) * (self.played + overhead);
        self.has_played_enough() && (self.is_last || another_fits)
    }

    fn has_played_enough(&self) -> bool {
        let counted = self.new_positions.min(self.old_positions.max(COUNTED_POSITIONS));
        // Most tests decide well before their bound.
        let overhead = self.training(counted) + self.test() / 2.0;
        self.new_positions >= GROWTH * self.old_positions.min(self.window / 2.0)
            && self.played * self.shards >= PLAY_PER_OVERHEAD * overhead
    }

    fn training(&self, new_positions: f64) -> f64 {
        self.training_per_position * (self.old_positions + new_positions)
    }

    fn test(&self) -> f64 {
        self.longest_test.min(self.allowed * TEST_SHARE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POSITIONS_A_SECOND: f64 = 1_500.0;

    /// The playing time of each generation that a session finishes, and when the last one ends.
    fn simulate(hours: f64, old_positions: f64, training_per_position: f64) -> (Vec<f64>, f64) {
        let allowed = hours * 3600.0;
        let mut outlook = Outlook {
            allowed,
            left: allowed,
            played: 0.0,
            shards: 1.0,
            new_positions: 0.0,
            old_positions,
            window: 1e8,
            training_per_position,
            longest_test: 700.0,
            is_first: true,
            is_last: false,
        };
        let (mut generations, mut end) = (Vec::new(), 0.0);
        while outlook.left > 0.0 {
            outlook.left -= 1.0;
            outlook.played += 1.0;
            outlook.new_positions += POSITIONS_A_SECOND;
            if outlook.is_time_to_train() {
                generations.push(outlook.played);
                outlook.left -= outlook.overhead() - outlook.test() / 2.0;
                end = allowed - outlook.left;
                outlook.old_positions = (outlook.old_positions + outlook.new_positions).min(outlook.window);
                (outlook.played, outlook.new_positions, outlook.is_first) = (0.0, 0.0, false);
            }
        }
        (generations, end / allowed)
    }

    #[test]
    fn a_session_of_any_length_mostly_plays_and_ends_its_last_test_near_the_deadline() {
        for (hours, old) in
            [0.1, 1.0, 5.0, 24.0, 200.0].into_iter().flat_map(|hours| [(hours, 0.0), (hours, 1e6)])
        {
            let (generations, end) = simulate(hours, old, 3e-5);
            let share = generations.iter().sum::<f64>() / (hours * 3600.0);
            assert!((0.9..=1.0).contains(&end) && share > 0.7, "{hours} h, {old}: {end}, {share}");
        }
    }

    #[test]
    fn generations_grow() {
        let (generations, _) = simulate(72.0, 0.0, 3e-5);
        assert!((8..=20).contains(&generations.len()) && generations[0] < 3600.0, "{generations:?}");
        assert!(generations[generations.len() - 1] > 4.0 * 3600.0, "{generations:?}");
    }

    #[test]
    fn a_slow_trainer_gets_its_turn_but_none_begins_what_it_cannot_finish() {
        assert!(simulate(24.0, 0.0, 3e-4).0.len() >= 2);
        assert!(simulate(0.1, 1e8, 3e-5).0.is_empty());
    }
}
