package live

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
)

// The environment variables that say how to reach a real NetBox.
const (
	TokenVariable = "NETBOX_TOKEN"
	CAVariable    = "NETBOX_CA_FILE"
)

const (
	requestTimeout = 2 * time.Minute
	// batchSize keeps a bulk request to a few seconds, and a list of IDs within
	// the 4 KB that gunicorn allows a URL.
	batchSize = 50
)

// Server is the address of a real NetBox with the means to use it.
type Server struct {
	base          url.URL
	authorization string
	transport     http.RoundTripper
}

// FromEnvironment is NewServer with the token and the CA that the environment names.
func FromEnvironment(address string) (*Server, error) {
	return NewServer(address, os.Getenv(TokenVariable), os.Getenv(CAVariable))
}

// NewServer checks its arguments and sends nothing. The address may have a base
// path, and caFile, if given, is trusted as well as the system's authorities.
func NewServer(address, token, caFile string) (*Server, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	// The address is never quoted back, since it may hold a secret.
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "":
		return nil, failure.Input("NetBox's address must be a URL such as https://netbox.example.com")
	case base.User != nil || base.RawQuery != "" || base.Fragment != "":
		return nil, failure.Input("NetBox's URL must have no credentials, query or fragment; the token goes in %s", TokenVariable)
	}
	base.Path, base.RawPath = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/api"), ""
	s := &Server{base: *base}
	if s.authorization, err = authorization(token); err != nil {
		return nil, err
	}
	secret.Add(token)
	transport, err := newTransport(caFile)
	s.transport = secret.Transport(transport)
	return s, err
}

// authorization also takes a token as NetBox shows it, after its keyword.
func authorization(token string) (string, error) {
	words := strings.Fields(token)
	if len(words) == 2 && (words[0] == "Bearer" || words[0] == "Token") {
		words = words[1:]
	}
	switch {
	case len(words) != 1:
		return "", failure.Input("set %s to a NetBox API token with write access", TokenVariable)
	case strings.HasPrefix(words[0], "nbt_"):
		return "Bearer " + words[0], nil
	}
	return "Token " + words[0], nil
}

func newTransport(caFile string) (*http.Transport, error) {
	// gunicorn drops an idle connection after two seconds, and a write that met
	// one being dropped could not be sent again.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Second}
	if caFile == "" {
		return transport, nil
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, failure.Input("%s: %w", CAVariable, err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, failure.Input("%s: %s holds no PEM certificate", CAVariable, caFile)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport, nil
}

// String is the server's URL, which holds no secret.
func (s *Server) String() string { return s.base.String() }

// RoundTrip sends a request whose path starts with /api/ to the server, with the
// token, whatever host it names. It follows no redirect.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	address := s.base
	address.Path, address.RawQuery = s.base.Path+request.URL.Path, request.URL.RawQuery
	request = request.Clone(request.Context())
	request.URL, request.Host = &address, ""
	request.Header.Set("Authorization", s.authorization)
	request.Header.Set("Accept", rest.JSON)
	return s.transport.RoundTrip(request)
}

// do returns any answer. Cancelling ctx does not cut off a write, which could
// otherwise create an object after the clean-up has looked for it.
func (s *Server) do(ctx context.Context, r rest.Request) (answer rest.Response, err error) {
	if err := ctx.Err(); err != nil {
		return answer, err
	}
	if !r.Reads() {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, r.Method, "", bytes.NewReader(r.Body))
	if err != nil {
		return answer, err
	}
	request.URL.Path, request.URL.RawQuery = r.Path, r.Query
	if r.ContentType != "" {
		request.Header.Set("Content-Type", r.ContentType)
	}
	if r.IfMatch != "" {
		request.Header.Set("If-Match", r.IfMatch)
	}
	response, err := s.RoundTrip(request)
	if err == nil {
		answer.Status, answer.Header = response.StatusCode, response.Header
		answer.Body, err = io.ReadAll(response.Body)
		err = errors.Join(err, response.Body.Close())
	}
	if err != nil {
		return answer, fmt.Errorf("no answer from NetBox at %s: %w", s, err)
	}
	return answer, nil
}

// refusal is an answer other than 2xx to a request of the benchmark's own.
type refusal struct {
	request rest.Request
	answer  rest.Response
}

func (r *refusal) Error() string {
	return fmt.Sprintf("NetBox answered %s %s with %s", r.request.Method, r.request.Path, r.answer)
}

func refusedWith(err error, status int) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.answer.Status == status
}

// call sends a request that NetBox is expected to accept.
func (s *Server) call(ctx context.Context, r rest.Request) (gjson.Result, error) {
	answer, err := s.do(ctx, r)
	if err == nil && !answer.OK() {
		err = &refusal{r, answer}
	}
	return gjson.ParseBytes(answer.Body), err
}

// list returns every page of a collection.
func (s *Server) list(ctx context.Context, kind kinds.Path, query url.Values) (found []gjson.Result, err error) {
	for {
		r := rest.Request{Method: http.MethodGet, Path: kind.List(), Query: query.Encode()}
		r.Query += "&limit=1000&offset=" + strconv.Itoa(len(found))
		page, err := s.call(ctx, r)
		if err != nil {
			return nil, err
		}
		results := page.Get("results")
		if !results.IsArray() {
			return nil, fmt.Errorf("the answer to GET %s is no list of NetBox's", r.Path)
		}
		found = append(found, results.Array()...)
		if page.Get("next").Str == "" {
			return found, nil
		}
	}
}

// bulk sends objects to a collection in batches, and returns the answers in order.
func (s *Server) bulk(ctx context.Context, method string, kind kinds.Path, objects []world.Object) (answers []gjson.Result, err error) {
	for batch := range slices.Chunk(objects, batchSize) {
		body := []byte(world.List(convert(batch, world.Object.Value)))
		answer, err := s.call(ctx, rest.Request{Method: method, Path: kind.List(), ContentType: rest.JSON, Body: body})
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer.Array()...)
	}
	if method != http.MethodDelete && len(answers) != len(objects) {
		return nil, fmt.Errorf("NetBox answered %s %s with %d objects for %d", method, kind.List(), len(answers), len(objects))
	}
	return answers, nil
}

// remove deletes objects. If some hold on to others of their kind, as a
// subinterface does to its parent, it goes round them one by one.
func (s *Server) remove(ctx context.Context, kind kinds.Path, ids []int) error {
	_, err := s.bulk(ctx, http.MethodDelete, kind, convert(ids, func(id int) world.Object { return world.Object{"id": world.Number(id)} }))
	for refusedWith(err, http.StatusConflict) {
		var held []int
		err = nil
		for _, id := range ids {
			_, refused := s.call(ctx, rest.Request{Method: http.MethodDelete, Path: kind.Object(id)})
			if refusedWith(refused, http.StatusConflict) {
				held, err = append(held, id), refused
			} else if refused != nil && !refusedWith(refused, http.StatusNotFound) {
				return refused
			}
		}
		if len(held) == len(ids) {
			break
		}
		ids = held
	}
	return err
}

func idOf(object gjson.Result) int { return int(object.Get("id").Int()) }
