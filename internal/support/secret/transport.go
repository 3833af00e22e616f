package secret

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strings"
)

// Transport hides every secret in the status, headers and body of base's answers,
// and in its errors. A body is passed on line by line, so a stream stays one.
func Transport(base http.RoundTripper) http.RoundTripper { return transport{base} }

type transport struct{ base http.RoundTripper }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.base.RoundTrip(request)
	if noneKnown() {
		return response, err
	}
	if err != nil {
		return nil, hideError(err)
	}
	response.Status = HideInError(response.Status)
	failed := response.StatusCode >= http.StatusMultipleChoices
	for _, values := range response.Header {
		for i := range values {
			values[i] = hide(values[i], failed)
		}
	}
	response.ContentLength = -1
	response.Header.Del("Content-Length")
	response.Body = &body{Closer: response.Body, source: bufio.NewReader(response.Body), wordsToo: failed}
	return response, nil
}

// CloseIdleConnections lets http.Client reach the transport underneath.
func (t transport) CloseIdleConnections() {
	(&http.Client{Transport: t.base}).CloseIdleConnections()
}

// hiddenError is an error that quoted a secret, as net/http does with a malformed answer.
type hiddenError struct {
	text  string
	cause error
}

func (e hiddenError) Error() string { return e.text }
func (e hiddenError) Unwrap() error { return e.cause }

func hideError(err error) error {
	if text := HideInError(err.Error()); text != err.Error() {
		return hiddenError{text, err}
	}
	return err
}

// A line longer than pieceBytes is passed on in pieces. The last overlapBytes of
// each are held back, since they may be the beginning of a secret.
const (
	pieceBytes   = 1 << 20
	overlapBytes = 1 << 16
)

type body struct {
	io.Closer
	source   *bufio.Reader
	wordsToo bool
	ready    strings.Reader
	held     []byte
	err      error
}

func (b *body) Read(p []byte) (int, error) {
	for b.ready.Len() == 0 {
		if b.err != nil {
			return 0, b.err
		}
		b.fill()
	}
	return b.ready.Read(p)
}

func (b *body) fill() {
	piece, err := b.source.ReadSlice('\n')
	b.held = append(b.held, piece...)
	lineGoesOn := errors.Is(err, bufio.ErrBufferFull)
	if lineGoesOn && len(b.held) < pieceBytes {
		return
	}
	text := hide(string(b.held), b.wordsToo)
	end := len(text)
	if lineGoesOn {
		end = max(0, end-overlapBytes)
	} else if err != nil {
		b.err = hideError(err)
	}
	b.ready.Reset(text[:end])
	b.held = append(b.held[:0], text[end:]...)
}
