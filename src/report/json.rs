//! The JSON form of a report. Counts are strings, which every JSON reader keeps exact.

use serde_json::{Value, json};

use super::content::{Report, levels};

impl Report {
    /// One JSON object, with the distribution and the first hardest instances.
    pub fn json(&self) -> String {
        format!("{:#}", self.to_value())
    }

    /// An array of the reports' JSON objects, as `antipodes analyze --json` prints it.
    pub fn json_array(reports: &[Self]) -> String {
        format!("{:#}", reports.iter().map(Self::to_value).collect::<Value>())
    }

    fn to_value(&self) -> Value {
        let Self { subject, distribution, hardest, start, positions, .. } = self;
        let solved_start = distribution.start_distance().and(start.as_ref());
        let levels = levels(distribution).map(|level| {
            json!({
                "distance": level.distance,
                "count": level.count.to_string(),
                "cumulative": level.cumulative.to_string(),
                "share": level.share,
            })
        });
        let hardest = hardest.iter().map(|row| {
            json!({
                "instance": row.instance,
                "distance": distribution.max_distance(),
                "solution": row.solution,
                "solution_count": row.solution_count,
                "class_size": row.class_size.map(|size| size.to_string()),
            })
        });
        let mut value = json!({
            "puzzle": subject.name,
            "options": subject.options,
            "counted": format!("{}s", subject.unit),
            "total": distribution.total().to_string(),
            "max_distance": distribution.max_distance(),
            "hardest_count": distribution.hardest_count().to_string(),
            "mean_distance": distribution.mean(),
            "diameter_min": distribution.diameter().low,
            "diameter_max": distribution.diameter().high,
            "complete": distribution.is_complete(),
            "start_distance": distribution.start_distance(),
            "unsolvable": distribution.unsolvable().map(|count| count.to_string()),
            "start": start.as_ref().map(|start| &start.instance),
            "start_solution": solved_start.map(|start| &start.solution),
            "layouts": positions.map(|count| count.to_string()),
            "distribution": levels.collect::<Value>(),
            "hardest": hardest.collect::<Value>(),
        });
        if start.is_some() {
            value["start_solutions"] = json!(distribution.start_solutions());
        }
        if let Some((components, levels)) = distribution.components().zip(self.levels.as_ref()) {
            let components = components.iter().enumerate();
            value["components"] = components
                .map(
                    |(distance, count)| json!({ "distance": distance, "count": count.to_string() }),
                )
                .collect();
            let levels = levels.iter().map(|row| {
                json!({
                    "instance": row.instance,
                    "distance": row.distance,
                    "component_size": row.component_size.map(|size| size.to_string()),
                    "solution": row.solution,
                })
            });
            value["levels"] = levels.collect();
        }
        value
    }
}
