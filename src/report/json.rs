//! The JSON form of reports. Counts are strings, which every JSON reader keeps exact.

use serde_json::{Value, json};

use super::{Report, solution};
use crate::analysis::{Eccentricities, Hardest};

pub(crate) fn report(report: &Report) -> Value {
    let Report { definition, distribution, hardest } = report;
    let levels = report.levels().map(|level| {
        json!({
            "distance": level.distance,
            "count": level.count.to_string(),
            "cumulative": level.cumulative.to_string(),
            "share": level.share,
        })
    });
    let row = |row: &Hardest| {
        json!({
            "instance": row.case.text(definition),
            "distance": row.solution.len(),
            "solution": solution(definition, row),
            "solution_count": row.solutions.as_ref().map(ToString::to_string),
            "class_size": row.class_size.map(|size| size.to_string()),
        })
    };
    json!({
        "puzzle": definition.name,
        "options": report.options(),
        "counted": format!("{}s", report.unit()),
        "total": distribution.total().to_string(),
        "max_distance": distribution.max_distance(),
        "hardest_count": distribution.hardest_count().to_string(),
        "mean_distance": distribution.mean(),
        "diameter_min": distribution.diameter.low,
        "diameter_max": distribution.diameter.high,
        "complete": distribution.complete,
        "distribution": levels.collect::<Value>(),
        "hardest": hardest.iter().map(row).collect::<Value>(),
    })
}

pub(crate) fn diameter(report: &Report, found: &Eccentricities) -> Value {
    let counts = found.counts.iter().map(
        |(eccentricity, count)| json!({ "eccentricity": eccentricity, "count": count.to_string() }),
    );
    let format = |state| report.definition.format(state);
    json!({
        "puzzle": report.definition.name,
        "options": report.options(),
        "diameter_min": found.diameter.low,
        "diameter_max": found.diameter.high,
        "radius_min": found.radius.low,
        "radius_max": found.radius.high,
        "disconnected": found.disconnected,
        "from": found.farthest.as_ref().map(|pair| format(&pair.start)),
        "to": found.farthest.as_ref().and_then(|pair| pair.target.as_ref()).map(format),
        "eccentricities": counts.collect::<Value>(),
    })
}
