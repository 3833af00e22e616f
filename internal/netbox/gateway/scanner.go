package gateway

import "strings"

// scanner walks JSON once and without allocating, where gjson would read a value again for each
// level above it. It checks nothing, but comes to the end of any text.
type scanner struct {
	text string
	at   int
}

// peek moves to the next value or closing bracket and returns its first byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; !isSeparator(c) {
			return c
		}
	}
	return 0
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// enter steps into the object or list that peek has found.
func (s *scanner) enter() { s.at++ }

// more reports whether the object or list goes on, and steps out of it if not.
func (s *scanner) more() bool {
	c := s.peek()
	if c == '}' || c == ']' {
		s.at++
		return false
	}
	return c != 0
}

// token reads a number, a word, or a string, which keeps its escapes and loses its quotes.
func (s *scanner) token() (text string, quoted bool) {
	if s.peek() == '"' {
		return s.quoted(), true
	}
	start := s.at
	for s.at < len(s.text) && !isSeparator(s.text[s.at]) && s.text[s.at] != '}' && s.text[s.at] != ']' {
		s.at++
	}
	return s.text[start:s.at], false
}

func (s *scanner) quoted() string {
	s.at++
	for start := s.at; ; {
		length := strings.IndexByte(s.text[s.at:], '"')
		if length < 0 {
			s.at = len(s.text)
			return ""
		}
		s.at += length + 1
		text := s.text[start : s.at-1]
		if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 0 {
			return text
		}
	}
}
