//! Tells a mistyped restriction in the client file from an operator's own note.

/// Each key that restricts a client, and the words that people write for it.
#[rustfmt::skip]
const SPELLINGS: [(&str, &[&str]); 5] = [
    ("enabled", &["enabled", "isenabled", "disabled", "isdisabled", "active", "isactive",
        "inactive", "revoked", "blocked", "suspended", "banned", "locked", "deactivated",
        "status"]),
    ("expires_at", &["expiresat", "expires", "expiry", "expiration", "expirationdate", "expirydate",
        "expiresin", "expiresafter", "validuntil", "validto", "notafter", "until"]),
    ("networks", &["networks", "allowednetworks", "nets", "cidr", "subnets", "ip", "ips",
        "allowedips", "allowlist", "whitelist", "ipranges"]),
    ("max_concurrent", &["maxconcurrent", "maxconcurrency", "concurrent", "concurrency"]),
    ("token_hash", &["tokenhash", "token", "hash", "tokensha256"]),
];

/// The restricting key that an unknown key was probably meant to be. Case and punctuation do not
/// count, and a longer word may have more slips.
pub fn meant_by(key: &str) -> Option<&'static str> {
    let letters: String = key
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(64)
        .collect();
    let letters = letters.to_ascii_lowercase();
    let is_near = |word: &&str| {
        let slips = match word.len() {
            0..=4 => 0,
            5..=6 => 1,
            _ => 2,
        };
        strsim::damerau_levenshtein(&letters, word) <= slips
    };
    let found = SPELLINGS
        .iter()
        .find(|(_, words)| words.iter().any(is_near));
    found.map(|(meant, _)| *meant)
}

#[cfg(test)]
mod tests {
    use super::meant_by;

    #[test]
    fn slips_are_near_and_notes_are_not() {
        for key in ["Enabled", "enable", "enabeld", "disabled", "is_active"] {
            assert_eq!(meant_by(key), Some("enabled"), "{key}");
        }
        for key in ["expires", "expiresAt", "expire", "expired", "valid-until"] {
            assert_eq!(meant_by(key), Some("expires_at"), "{key}");
        }
        assert_eq!(meant_by("network"), Some("networks"));
        for key in [
            "note",
            "comment",
            "owner",
            "team",
            "email",
            "created_at",
            "id",
            "label",
        ] {
            assert_eq!(meant_by(key), None, "{key}");
        }
    }
}
