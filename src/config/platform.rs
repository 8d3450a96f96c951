//! What parsing asks of the world around it.

pub struct Platform<'a> {
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// The host name of a URL, or `None` if the URL is not valid.
    pub hostname: &'a dyn Fn(&str) -> Option<String>,
}
