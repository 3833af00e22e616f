package docker

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
	"github.com/tidwall/gjson"

	"vlanbench/internal/support/secret"
)

// imageVariable names another NetBox image to run.
const imageVariable = "NETBOX_IMAGE"

const (
	netboxImage   = "netboxcommunity/netbox:v4.7.3"
	postgresImage = "postgres:17-alpine"
	redisImage    = "redis:7.4-alpine"
	netboxPort    = "8080/tcp"
	adminName     = "admin"
	// migrationTime allows for NetBox's first start on a busy machine.
	migrationTime = 25 * time.Minute
)

// secrets are drawn for each run, since Docker may publish a port to the network.
type secrets struct{ database, redis, admin, key, pepper string }

func newSecrets() secrets {
	// NetBox wants 50 characters of the last two, and rand.Text gives 26.
	s := secrets{rand.Text(), rand.Text(), rand.Text(), rand.Text() + rand.Text(), rand.Text() + rand.Text()}
	secret.Add(s.database, s.redis, s.admin, s.key, s.pepper)
	return s
}

type service struct {
	// host is its name on the stack's network.
	host, image, note string
	options           []testcontainers.ContainerCustomizer
}

// services returns the containers in the order of their start, NetBox last.
func services(s secrets) []service {
	postgres := service{host: "postgres", image: postgresImage, options: []testcontainers.ContainerCustomizer{
		testcontainers.WithEnv(map[string]string{"POSTGRES_DB": "netbox", "POSTGRES_USER": "netbox", "POSTGRES_PASSWORD": s.database}),
		testcontainers.WithCmd("postgres", "-c", "fsync=off", "-c", "synchronous_commit=off", "-c", "jit=off"),
		// The image starts the server twice: first to create the database.
		testcontainers.WithWaitStrategy(wait.ForLog("database system is ready to accept connections").WithOccurrence(2)),
	}}
	redis := service{host: "redis", image: redisImage, options: []testcontainers.ContainerCustomizer{
		testcontainers.WithCmd("redis-server", "--save", "", "--requirepass", s.redis),
		testcontainers.WithWaitStrategy(wait.ForLog("Ready to accept connections")),
	}}
	netbox := service{
		host: "netbox", image: cmp.Or(os.Getenv(imageVariable), netboxImage),
		note: ", which first migrates its database: 5 to 20 minutes",
		options: []testcontainers.ContainerCustomizer{
			testcontainers.WithEnv(map[string]string{
				"DB_HOST": postgres.host, "DB_NAME": "netbox", "DB_USER": "netbox", "DB_PASSWORD": s.database,
				"REDIS_HOST": redis.host, "REDIS_PASSWORD": s.redis, "REDIS_DATABASE": "0",
				"REDIS_CACHE_HOST": redis.host, "REDIS_CACHE_PASSWORD": s.redis, "REDIS_CACHE_DATABASE": "1",
				"SECRET_KEY": s.key, "API_TOKEN_PEPPER_1": s.pepper, "CENSUS_REPORTING_ENABLED": "false",
				"SKIP_SUPERUSER": "false", "SUPERUSER_NAME": adminName, "SUPERUSER_EMAIL": "admin@example.com", "SUPERUSER_PASSWORD": s.admin,
			}),
			testcontainers.WithExposedPorts(netboxPort),
			testcontainers.WithWaitStrategyAndDeadline(migrationTime,
				wait.ForHTTP("/login/").WithPort(netboxPort).WithStartupTimeout(migrationTime)),
		},
	}
	return []service{postgres, redis, netbox}
}

// provisionToken asks NetBox for a token, since images differ in how they take
// one from the environment.
func provisionToken(ctx context.Context, address, password string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	body := fmt.Sprintf(`{"username":%q,"password":%q}`, adminName, password)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+"/api/users/tokens/provision/", strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	key, token := gjson.GetBytes(answer, "key").Str, gjson.GetBytes(answer, "token").Str
	if key == "" || token == "" {
		return "", fmt.Errorf("NetBox gave no v2 token (status %d); the image must be NetBox 4.5 or later", response.StatusCode)
	}
	return "nbt_" + key + "." + token, nil
}
