// Package docker starts a throwaway NetBox, with PostgreSQL and Redis, through
// testcontainers.
package docker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"
	"github.com/testcontainers/testcontainers-go/network"

	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
)

const (
	pingTimeout      = 10 * time.Second
	progressInterval = 30 * time.Second
)

// Stack is a running NetBox and what it depends on.
type Stack struct {
	// URL is NetBox's, and Token its superuser's.
	URL, Token string

	progress   io.Writer
	secrets    secrets
	network    *testcontainers.DockerNetwork
	containers []*testcontainers.DockerContainer
}

// Available fails, with the alternatives and an exit code, if no Docker engine answers.
func Available(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	log.SetDefault(log.NewNoopLogger())
	if err := ping(ctx); err != nil {
		return failure.Service("--netbox docker needs Docker, and none answers (%w). "+
			"Start Docker, or use --netbox fake, or --netbox URL with your own NetBox or one from scripts/netbox-local", err)
	}
	return nil
}

func ping(ctx context.Context) error {
	// testcontainers would pass over a dead DOCKER_HOST and use another engine.
	if os.Getenv(client.EnvOverrideHost) != "" {
		engine, err := client.New(client.FromEnv)
		if err != nil {
			return err
		}
		_, err = engine.Info(ctx, client.InfoOptions{})
		if err = errors.Join(err, engine.Close()); err != nil {
			return err
		}
	}
	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return errors.New("DOCKER_HOST names no engine, and there is none at the usual sockets")
	}
	return errors.Join(provider.Health(ctx), provider.Close())
}

// Start returns once NetBox answers. After an error, which carries an exit
// code, nothing is left running.
func Start(ctx context.Context, progress io.Writer) (*Stack, error) {
	if err := Available(ctx); err != nil {
		return nil, err
	}
	s := &Stack{progress: progress, secrets: newSecrets()}
	if err := s.start(ctx); err != nil {
		return nil, failure.Service("starting NetBox in Docker: %w", errors.Join(err, s.Close(ctx)))
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context) (err error) {
	// testcontainers panics when the engine goes away between two of its calls.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if s.network, err = network.New(ctx); err != nil {
		return err
	}
	var last *testcontainers.DockerContainer
	for _, service := range services(s.secrets) {
		if last, err = s.run(ctx, service); err != nil {
			return fmt.Errorf("%s: %w", service.image, err)
		}
	}
	if s.URL, err = last.PortEndpoint(ctx, netboxPort, "http"); err != nil {
		return err
	}
	s.Token, err = provisionToken(ctx, s.URL, s.secrets.admin)
	return err
}

func (s *Stack) run(ctx context.Context, service service) (*testcontainers.DockerContainer, error) {
	fmt.Fprintf(s.progress, "Starting %s%s\n", service.image, service.note)
	defer s.showWaiting(service.image)()
	options := append(service.options, network.WithNetwork([]string{service.host}, s.network))
	container, err := testcontainers.Run(ctx, service.image, options...)
	if container == nil {
		return nil, err
	}
	s.containers = append(s.containers, container)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w%s", err, s.lastWords(ctx, container))
	}
	return container, err
}

// showWaiting prints a line now and then until stop is called.
func (s *Stack) showWaiting(image string) (stop func()) {
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for waited := progressInterval; ; waited += progressInterval {
			select {
			case <-stopped:
				return
			case <-time.After(progressInterval):
				fmt.Fprintf(s.progress, "Still waiting for %s after %s\n", image, waited)
			}
		}
	}()
	return func() { close(stopped); <-done }
}

// lastWords returns the end of a container's log, or "" if it cannot be read.
func (s *Stack) lastWords(ctx context.Context, container *testcontainers.DockerContainer) string {
	const limit = 1500
	stream, err := container.Logs(ctx)
	if err != nil {
		return ""
	}
	defer func() { _ = stream.Close() }()
	output, _ := io.ReadAll(stream)
	text := secret.HideInError(string(output))
	return "\nThe end of its log:\n" + text[max(0, len(text)-limit):]
}

// Close removes the containers with their volumes, even if ctx is cancelled.
func (s *Stack) Close(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	var errs []error
	for _, container := range slices.Backward(s.containers) {
		errs = append(errs, container.Terminate(ctx, testcontainers.StopTimeout(0)))
	}
	if s.network != nil {
		errs = append(errs, s.network.Remove(ctx))
	}
	if err := errors.Join(errs...); err != nil {
		return failure.Service("removing NetBox's containers, which `docker ps -a --filter label=org.testcontainers` lists: %w", err)
	}
	return nil
}
