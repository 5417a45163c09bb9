SELECT customer, COUNT(*) AS orders
FROM purchases
GROUP BY customer
HAVING COUNT(*) > 1
ORDER BY orders DESC;
