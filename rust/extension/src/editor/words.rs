//! Figures, as the editor shows them.

/// Such as "1,265".
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// Such as "-2.5 m", "1,265 m" or "16,777 km".
pub fn length(metres: f32) -> String {
    let (amount, unit) = if metres.abs() < 10_000.0 { (metres.abs(), "m") } else { (metres.abs() / 1000.0, "km") };
    let sign = if metres <= -0.05 { "-" } else { "" };
    let figure =
        if amount < 100.0 { ((amount * 10.0).round() / 10.0).to_string() } else { grouped(amount.round() as u64) };
    format!("{sign}{figure} {unit}")
}
