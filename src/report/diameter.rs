//! What is reported of a diameter.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::subject::{Subject, in_one_line};
use super::terminal::{Histogram, title};
use crate::analysis::Diameter;
use crate::oracle::Case;
use crate::support::level_sizes::LevelSizes;

/// A [`Diameter`] in words. It displays as the program prints it, and
/// [`PuzzleFolder::write_diameter`](crate::PuzzleFolder::write_diameter) writes its files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiameterReport {
    pub(crate) subject: Subject,
    pub(crate) found: Diameter<String>,
}

impl DiameterReport {
    /// One JSON object, as `antipodes diameter --json` prints it.
    pub fn json(&self) -> String {
        let Self { subject, found } = self;
        let counts = found.eccentricities.iter().map(|(eccentricity, count)| {
            let count = count.to_string();
            json!({ "eccentricity": eccentricity, "count": count })
        });
        let value = json!({
            "puzzle": subject.name,
            "options": subject.options,
            "diameter_min": found.diameter.low,
            "diameter_max": found.diameter.high,
            "radius_min": found.radius.low,
            "radius_max": found.radius.high,
            "disconnected": found.disconnected,
            "from": found.farthest.as_ref().map(|pair| &pair.start),
            "to": found.farthest.as_ref().map(|pair| &pair.target),
            "eccentricities": counts.collect::<Value>(),
        });
        format!("{value:#}")
    }
}

impl Display for DiameterReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { subject, found } = self;
        writeln!(f, "{}", title(subject))?;
        if found.disconnected {
            writeln!(f, "  Some states cannot reach others, so the diameter is not finite.")?;
            writeln!(f, "  These figures leave such pairs out.")?;
            writeln!(f, "  diameter  {}", found.diameter.low)?;
        } else {
            writeln!(f, "  diameter  {}", found.diameter)?;
        }
        if found.radius.high.is_some() {
            writeln!(f, "  radius    {}", found.radius)?;
        }
        if let Some(Case { start, target: Some(target) }) = &found.farthest {
            writeln!(f, "  from      {}", in_one_line(start))?;
            writeln!(f, "  to        {}", in_one_line(target))?;
        }
        writeln!(f, "  method    {}\n", found.method)?;
        if let Some(&first) = found.eccentricities.keys().next() {
            let counts = &LevelSizes::summed(found.eccentricities.clone());
            Histogram { of: "eccentricity", unit: "state", first, counts }.fmt(f)?;
        } else if found.farthest.is_some() {
            writeln!(
                f,
                "  The exact values would take more time or memory than the limits allow."
            )?;
        }
        Ok(())
    }
}
